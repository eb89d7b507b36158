apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
namePrefix: gateway-
labels:
  - pairs: {app.kubernetes.io/component: gateway}
    includeSelectors: true
patches:
  - target: {kind: Service}
    patch: |
      - {op: remove, path: /spec/clusterIP}
  - target: {kind: Deployment}
    # The higher limits leave room for the process that renders PDFs.
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/envFrom/-
        value: {secretRef: {name: tripgraph}}
      - op: replace
        path: /spec/template/spec/containers/0/readinessProbe
        value: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 3}
      - {op: replace, path: /spec/template/spec/containers/0/resources/limits, value: {cpu: "2", memory: 1Gi}}
