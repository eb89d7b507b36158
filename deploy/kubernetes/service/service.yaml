apiVersion: v1
kind: Service
metadata:
  name: service
spec:
  # Headless: DNS gives every replica's address, and gRPC balances each call among them.
  clusterIP: None
  selector: {app.kubernetes.io/name: tripgraph}
  ports:
    - {name: http, port: 8080}
    - {name: grpc, port: 50051, appProtocol: kubernetes.io/h2c}
