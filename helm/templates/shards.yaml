# Shards keep nothing on disk. They are a StatefulSet for their names: a shard that returns gets the same games back.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "flagfall.metadata" (list . "shard") | nindent 2 }}
spec:
  replicas: {{ int .Values.shard.replicas }}
  serviceName: {{ include "flagfall.name" . }}-pods
  # They start together, and are still updated one at a time.
  podManagementPolicy: Parallel
  minReadySeconds: 5
  selector:
    matchLabels:
      {{- include "flagfall.selector" (list . "shard") | nindent 6 }}
  template:
    {{- include "flagfall.rolePod" (list . "shard") | nindent 4 }}
