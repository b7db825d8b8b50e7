{{/* One of a trial's servers, and its Service. Takes a dict of root, name, port, user, memory and container. */}}
{{- define "flagfall.trialServer" -}}
{{- $id := list .root .name -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "flagfall.metadata" $id | nindent 2 }}
spec:
  selector:
    {{- include "flagfall.selector" $id | nindent 4 }}
  ports:
    - {name: {{ .name }}, port: {{ .port }}, targetPort: {{ .name }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "flagfall.metadata" $id | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "flagfall.name" .root }}-{{ .name }}
  selector:
    matchLabels:
      {{- include "flagfall.selector" $id | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "flagfall.selector" $id | nindent 8 }}
    spec:
      {{- include "flagfall.podBasics" .root | nindent 6 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ .user }}
        fsGroup: {{ .user }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: {{ .name }}
          image: {{ get .root.Values.trial.images .name | quote }}
          ports:
            - {name: {{ .name }}, containerPort: {{ .port }}}
          readinessProbe: {tcpSocket: {port: {{ .name }}}, periodSeconds: 5}
          resources:
            requests: {cpu: 100m, memory: {{ .memory }}}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          {{- toYaml .container | nindent 10 }}
  {{- if eq .name "balancer" }}
      volumes:
        - {name: routing, configMap: {name: {{ include "flagfall.name" .root }}-balancer}}
  {{- else if eq .name "postgres" }}
  # Its password goes with the release, so its data must too.
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ .root.Values.trial.storage }}}}
  {{- end }}
{{- end }}
