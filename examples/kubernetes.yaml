# Adds Seawall to a Deployment with no change to the application's image.
# The replicas share the partner's limits through Redis. Other limits are per JVM: these three
# replicas may have 3 x 20 calls waiting on any other destination.
#
# Put the URL of your Redis into a Secret:
#   kubectl create secret generic seawall --from-literal=redis='redis://:PASSWORD@redis:6379'
#
# Build the image of the init container from:
#   FROM busybox
#   COPY agent/target/seawall-agent.jar /
apiVersion: v1
kind: ConfigMap
metadata:
  name: seawall
data:
  policies.yaml: |
    mode: observe
    report: /seawall/agent/report.yaml
    metrics: 0.0.0.0:9464
    fleet: {redis: "${SEAWALL_REDIS}", name: shop, replicas: 3}
    policies:
      - name: migrations
        match: {class: [org.flywaydb.**, liquibase.**]}
        mode: off
      - name: partner
        match: {host: api.partner.example}
        timeout: 10s
        breaker: on
        rate-limit: {rate: 100/s, scope: fleet}
        bulkhead: {max-concurrent: 50, scope: fleet}
      - name: everything
        timeout: 10s
        breaker: on
        bulkhead: 20
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 3
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      initContainers:
        - name: seawall
          image: registry.example.com/seawall-agent:0.2.0
          command: [cp, /seawall-agent.jar, /seawall/agent/]
          volumeMounts:
            - {name: agent, mountPath: /seawall/agent}
      containers:
        - name: shop
          image: registry.example.com/shop:1.0
          env:
            - name: JAVA_TOOL_OPTIONS
              value: -javaagent:/seawall/agent/seawall-agent.jar=/seawall/config/policies.yaml
            - name: SEAWALL_REDIS
              valueFrom:
                secretKeyRef: {name: seawall, key: redis}
          ports:
            - {name: seawall, containerPort: 9464}
          volumeMounts:
            - {name: agent, mountPath: /seawall/agent}
            # The whole directory: a file that is mounted by subPath never changes.
            - {name: config, mountPath: /seawall/config, readOnly: true}
      volumes:
        - {name: agent, emptyDir: {}}
        - {name: config, configMap: {name: seawall}}
