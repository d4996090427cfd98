groups:
  - name: ordered-consumers
    rules:
      - alert: OrderedConsumerOrderBroken
        expr: max by (namespace, name, reason) (ocg_condition{type="Ordered", status="False"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The declared order of {{ $labels.namespace }}/{{ $labels.name }} does not hold ({{ $labels.reason }}).
          description: 'For the cause and the cure: kubectl ocg status -n {{ $labels.namespace }} {{ $labels.name }}'
          runbook_url: docs/runbooks.md#order-is-broken
      - alert: OrderedConsumerLagOverTarget
        expr: >-
          max by (namespace, name, event_type) (ocg_lag_seconds)
          > max by (namespace, name, event_type) (ocg_target_lag_seconds)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Records of {{ $labels.event_type }} in {{ $labels.namespace }}/{{ $labels.name }} wait longer than targetLag.
          description: 'For the cause and the cure: kubectl ocg status -n {{ $labels.namespace }} {{ $labels.name }}'
          runbook_url: docs/troubleshooting.md#lag-that-more-pods-cannot-fix
      - alert: OrderedConsumerPartitionStuck
        expr: max by (namespace, name, event_type) (ocg_state{reason=~"StuckPartition|NotCommitting|DeliveryFailing"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A partition of {{ $labels.event_type }} in {{ $labels.namespace }}/{{ $labels.name }} does not move.
          description: 'For the cause and the cure: kubectl ocg status -n {{ $labels.namespace }} {{ $labels.name }}'
          runbook_url: docs/runbooks.md#a-partition-does-not-move
      - alert: OrderedConsumerStalled
        expr: max by (namespace, name) (ocg_condition{type="Stalled", status="True"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.name }} needs a person to act.'
          description: 'For the cause and the cure: kubectl ocg status -n {{ $labels.namespace }} {{ $labels.name }}'
          runbook_url: docs/troubleshooting.md#find-the-cause
      # A pod in a crash loop is ready for moments, so the look-back keeps those from restarting the wait.
      # A growth or a reassignment takes longer than this by design, and has the next alert.
      - alert: OrderedConsumerNotReady
        expr: >-
          max by (namespace, name)
          (max_over_time(ocg_condition{type="Ready", status="False", reason!~"Growing|Reassigning|OtherReassignment"}[2m])) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.name }} is not ready, so a consumer may be down.'
          description: 'For the cause and the cure: kubectl ocg status -n {{ $labels.namespace }} {{ $labels.name }}'
          runbook_url: docs/runbooks.md#a-resource-is-not-ready
      - alert: OrderedConsumerTopicChangeSlow
        expr: >-
          max by (namespace, name)
          (max_over_time(ocg_condition{type="Ready", status="False", reason=~"Growing|Reassigning|OtherReassignment"}[2m])) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: A topic of {{ $labels.namespace }}/{{ $labels.name }} has been growing, or moving its replicas, for an hour.
          description: 'For the cause and the cure: kubectl ocg status -n {{ $labels.namespace }} {{ $labels.name }}'
          runbook_url: docs/runbooks.md#a-change-of-a-topic-does-not-end
      - alert: OrderedConsumerNoLeader
        expr: absent(ocg_leader == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of ordered-consumer-operator leads.
          description: Consumers run on, but nothing scales and no status is written. See the operator's pods and their logs.
          runbook_url: docs/troubleshooting.md#no-replica-of-the-operator-leads
