# Anyone may reach the gateway, which asks for a key.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tripgraph, app.kubernetes.io/component: gateway}
  ingress:
    - ports: [{port: http}, {port: grpc}]
---
# Only the gateway may call the inner services, and only the monitoring namespace may read their metrics.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: inner-services
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tripgraph}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: tripgraph, app.kubernetes.io/component: gateway}
      ports: [{port: grpc}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: http}]
