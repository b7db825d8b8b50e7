"""`make test-deploy`: the chart, the compose file and the alerts, against real programs but no container engine."""
