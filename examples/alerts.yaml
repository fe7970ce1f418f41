# Prometheus alert rules for Seawall. docs/monitoring.md describes the metrics.
groups:
  - name: seawall
    rules:
      # Over a minute, since an open breaker turns half-open between calls.
      - alert: SeawallBreakerOpen
        expr: max_over_time(seawall_breaker_state{state="open", mode="enforce"}[1m]) == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses calls to {{ $labels.destination }}"

      - alert: SeawallTimeouts
        expr: rate(seawall_timeouts_total{mode="enforce"}[5m]) > 0.01 * rate(seawall_calls_total[5m])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of calls to {{ $labels.destination }} time out"

      - alert: SeawallLimitReached
        expr: rate(seawall_bulkhead_refusals_total{mode="enforce"}[5m]) + rate(seawall_rate_limit_refusals_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Policy {{ $labels.policy }} refuses calls to {{ $labels.destination }} at its limit"

      - alert: SeawallRetryBudgetSpent
        expr: rate(seawall_retries_suppressed_total{mode="enforce"}[5m]) > 0
        for: 10m
        labels: {severity: info}
        annotations:
          summary: "Retries to {{ $labels.destination }} have stopped helping"

      - alert: SeawallPolicyFileInvalid
        expr: seawall_policy_file_valid == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} would not restart with the policy file on its disk"

      - alert: SeawallPolicyFilesDiffer
        expr: count by (job) (count by (job, checksum) (seawall_policy_info)) > 1
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "The JVMs of {{ $labels.job }} run different policy files"

      # A failover by Sentinel is over well within the minute.
      - alert: SeawallRedisLost
        expr: seawall_fleet_connected == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, so fleet {{ $labels.fleet }} may pass its limits"

      - alert: SeawallFaultsInjected
        expr: rate(seawall_injected_faults_total[5m]) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Policy {{ $labels.policy }} has injected faults for an hour"
