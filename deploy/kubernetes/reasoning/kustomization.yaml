apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
namePrefix: reasoning-
labels:
  - pairs: {app.kubernetes.io/component: reasoning}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/envFrom/-
        value: {secretRef: {name: tripgraph}}
      - op: add
        path: /spec/template/spec/containers/0/envFrom/-
        value: {secretRef: {name: model, optional: true}}
      - {op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 1Gi}
