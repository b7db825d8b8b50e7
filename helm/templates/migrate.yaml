{{- $topic := .Values.kafka.topic }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- if .Values.trial.enabled }}
  # Not a hook, because a trial's databases come with the release. Its roles wait, unready, for the schema.
  {{- include "flagfall.metadata" (list . "migrate" (print "migrate-" .Release.Revision)) | nindent 2 }}
  {{- else }}
  {{- include "flagfall.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    # A failed one stays, for its log.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
  {{- end }}
spec:
  # The migration does its own waiting. A trial may be slower still, while its images are pulled.
  backoffLimit: {{ .Values.trial.enabled | ternary 4 0 }}
  template:
    metadata:
      labels:
        {{- include "flagfall.selector" (list . "migrate") | nindent 8 }}
      {{- with .Values.jobs.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "flagfall.placement" (list . .Values.jobs) | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          {{- include "flagfall.containerBasics" (list . .Values.jobs) | nindent 10 }}
          args:
            - migrate
            - --wait-s={{ int .Values.jobs.waitSeconds }}
            - --kafka-partitions={{ int $topic.partitions }}
            - --kafka-replicas={{ int $topic.replicas }}
            - --kafka-retention-s={{ int $topic.retentionSeconds }}
          env:
            {{- include "flagfall.serviceVariables" (list . "migrate") | indent 12 }}
            {{- with .Values.formatLevel }}
            - {name: FLAGFALL_FORMAT_LEVEL, value: {{ int . | quote }}}
            {{- end }}
          volumeMounts:
            - {name: secrets, mountPath: /run/flagfall, readOnly: true}
      volumes:
        {{- include "flagfall.secretsVolume" (list . "migrate") | nindent 8 }}
