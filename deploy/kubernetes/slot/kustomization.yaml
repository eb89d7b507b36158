apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
namePrefix: slot-
labels:
  - pairs: {app.kubernetes.io/component: slot}
    includeSelectors: true
