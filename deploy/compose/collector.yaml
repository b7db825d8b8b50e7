# The roles send spans here. Add an exporter to send them anywhere else.
receivers:
  otlp:
    protocols:
      http: {endpoint: "0.0.0.0:4318"}
processors:
  batch: {}
exporters:
  otlphttp: {endpoint: "http://jaeger:4318"}
service:
  pipelines:
    traces: {receivers: [otlp], processors: [batch], exporters: [otlphttp]}
