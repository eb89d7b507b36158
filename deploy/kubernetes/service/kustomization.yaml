# What the five services have in common. Each overlay gives it a name prefix and a component label.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
