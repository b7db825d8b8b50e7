{{- $name := include "flagfall.name" . }}
# Synthetic players play over sockets while spectators watch, and their games are checked against the server's record.
apiVersion: v1
kind: Pod
metadata:
  {{- include "flagfall.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
    {{- with .Values.jobs.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- include "flagfall.placement" (list . .Values.jobs) | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 240
  containers:
    - name: test
      {{- include "flagfall.containerBasics" (list . .Values.jobs) | nindent 6 }}
      command: [flagfall-loadtest]
      args:
        - watch
        - --url=http://{{ $name }}-gateway:80
        - --watch-url=http://{{ $name }}-fanout:80
        - --admin-url=http://{{ $name }}-admin:8081
        {{- /* The watched game is made before its players connect, so only this one goes to a further cell's shards. */}}
        - --games=1
        - --viewers=2
        - --board-rate=4
        - --seconds=3
        - --require=views>0
        - --clean
      env:
        - name: FLAGFALL_ADMIN_TOKEN
          valueFrom: {secretKeyRef: {{ include "flagfall.adminToken" . | fromYaml | toJson }}}
