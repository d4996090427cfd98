# For `promtool test rules`, beside the rules as the chart renders them for the namespace ocg-system.
rule_files: [alerts.yaml]
tests:
  - name: each fault fires its alert, once it has lasted, and across a change of leader
    interval: 1m
    input_series:
      - {
          series: 'ocg_condition{pod="a",namespace="shop",name="x",type="Ordered",status="False",reason="DataLost"}',
          values: 1x10,
        }
      - {
          series: 'ocg_condition{pod="a",namespace="shop",name="x",type="Stalled",status="True",reason="DataLost"}',
          values: 1 1 1 stale,
        }
      - {
          series: 'ocg_condition{pod="b",namespace="shop",name="x",type="Stalled",status="True",reason="DataLost"}',
          values: _ _ _ 1x7,
        }
      - { series: 'ocg_lag_seconds{namespace="shop",name="x",event_type="view"}', values: 31x10 }
      - { series: 'ocg_target_lag_seconds{namespace="shop",name="x",event_type="view"}', values: 30x10 }
      - { series: 'ocg_state{namespace="shop",name="x",event_type="view",reason="StuckPartition"}', values: 1x10 }
      - { series: 'ocg_leader{namespace="ocg-system",pod="a"}', values: 0+0x10 }
      - { series: 'ocg_leader{namespace="another-release",pod="z"}', values: 1x10 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 0m }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="OrderedConsumerOrderBroken"}', value: 1 }
          - { labels: '{alertname="OrderedConsumerLagOverTarget"}', value: 1 }
          - { labels: '{alertname="OrderedConsumerPartitionStuck"}', value: 1 }
          - { labels: '{alertname="OrderedConsumerStalled"}', value: 1 }
          - { labels: '{alertname="OrderedConsumerNoLeader"}', value: 1 }
    alert_rule_test:
      - alertname: OrderedConsumerOrderBroken
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: shop, name: x, reason: DataLost }
            exp_annotations:
              summary: The declared order of shop/x does not hold (DataLost).
              runbook_url: docs/runbooks.md#order-is-broken
              description: 'For the cause and the cure: kubectl ocg status -n shop x'
  - name: a burst, a hand-over and an unknown order fire nothing
    interval: 1m
    input_series:
      - { series: 'ocg_condition{namespace="shop",name="x",type="Ordered",status="Unknown"}', values: 1x10 }
      - { series: 'ocg_condition{namespace="shop",name="x",type="Stalled",status="False"}', values: 1x10 }
      - { series: 'ocg_lag_seconds{namespace="shop",name="x",event_type="view"}', values: 0 90 90 90 5x6 }
      - { series: 'ocg_target_lag_seconds{namespace="shop",name="x",event_type="view"}', values: 30x10 }
      - { series: 'ocg_state{namespace="shop",name="x",event_type="view",reason="Behind"}', values: 1x10 }
      - { series: 'ocg_leader{namespace="ocg-system",pod="a"}', values: 1 1 0+0x8 }
      - { series: 'ocg_leader{namespace="ocg-system",pod="b"}', values: 0 0 0 1x7 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[10m])', eval_time: 10m }
  - name: a resource that stays unready fires, though its reason changes and its pod is ready for a moment
    interval: 1m
    input_series:
      - {
          series: 'ocg_condition{namespace="shop",name="x",type="Ready",status="False",reason="Starting"}',
          values: 1x3 stale,
        }
      - {
          series: 'ocg_condition{namespace="shop",name="x",type="Ready",status="False",reason="CrashLoop"}',
          values: _x4 1 1 stale 1x10,
        }
    alert_rule_test:
      - { alertname: OrderedConsumerNotReady, eval_time: 9m }
      - alertname: OrderedConsumerNotReady
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: shop, name: x }
            exp_annotations:
              summary: shop/x is not ready, so a consumer may be down.
              runbook_url: docs/runbooks.md#a-resource-is-not-ready
              description: 'For the cause and the cure: kubectl ocg status -n shop x'
  - name: a rollout and a growth of the usual length fire nothing, and a growth that never ends does
    interval: 1m
    input_series:
      - {
          series: 'ocg_condition{namespace="shop",name="rolled",type="Ready",status="False",reason="RollingOut"}',
          values: 1x5 stale,
        }
      - {
          series: 'ocg_condition{namespace="shop",name="grown",type="Ready",status="False",reason="Growing"}',
          values: 1x20 stale,
        }
      - {
          series: 'ocg_condition{namespace="shop",name="stuck",type="Ready",status="False",reason="Growing"}',
          values: 1x70,
        }
      - { series: 'ocg_leader{namespace="ocg-system",pod="a"}', values: 1x70 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[59m])', eval_time: 59m }
      - expr: count by (alertname, name) (ALERTS{alertstate="firing"})
        eval_time: 61m
        exp_samples:
          - { labels: '{alertname="OrderedConsumerTopicChangeSlow",name="stuck"}', value: 1 }
