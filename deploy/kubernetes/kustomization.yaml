# See docs/deploy.md for the secrets and the first key, which these manifests expect.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tripgraph
resources: [gateway, signal, slot, graph, reasoning, network-policy.yaml]
images:
  - {name: tripgraph, newTag: 0.1.0}
configMapGenerator:
  - name: settings
    literals:
      - TRIPGRAPH_SIGNAL_ADDRESS=dns:///signal-service:50051
      - TRIPGRAPH_SLOT_ADDRESS=dns:///slot-service:50051
      - TRIPGRAPH_GRAPH_ADDRESS=dns:///graph-service:50051
      - TRIPGRAPH_REASONING_ADDRESS=dns:///reasoning-service:50051
