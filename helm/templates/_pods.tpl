{{/* The pods that run flagfall's image. */}}

{{- define "flagfall.podBasics" -}}
automountServiceAccountToken: false
{{- /* Kubernetes would add a FLAGFALL_* variable for each Service, among the server's own. */}}
enableServiceLinks: false
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ quote . }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- end }}

{{/* Takes (list $ VALUES), where VALUES are a role's or the jobs'. */}}
{{- define "flagfall.placement" -}}
{{ include "flagfall.podBasics" (first .) }}
securityContext: {{ toJson (first .).Values.podSecurityContext }}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}

{{- define "flagfall.containerBasics" -}}
image: {{ include "flagfall.image" (first .) | quote }}
imagePullPolicy: {{ (first .).Values.image.pullPolicy }}
resources: {{ toJson (last .).resources }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "flagfall.rolePod" -}}
{{- $root := first . }}{{ $role := last . }}{{ $own := get $root.Values $role }}
{{- $backups := and (eq $role "gateway") ($root.Values.backups).claimName -}}
metadata:
  labels:
    {{- include "flagfall.selector" . | nindent 4 }}
    app.kubernetes.io/part-of: flagfall-roles
  {{- with $own.podAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- include "flagfall.placement" (list $root $own) | nindent 2 }}
  {{- /* The role stops by itself: unready, the stop delay, its last requests, then the handoff or the drain. */}}
  terminationGracePeriodSeconds: {{ add ($own.stopDelaySeconds | default 0) ($own.handoffSeconds | default 0) 30 }}
  topologySpreadConstraints:
    {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "flagfall.selector" (list $root $role) | nindent 10 }}
    {{- end }}
  containers:
    - name: {{ $role }}
      {{- include "flagfall.containerBasics" (list $root $own) | nindent 6 }}
      args:
        {{- include "flagfall.arguments" . | nindent 8 }}
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        {{- include "flagfall.serviceVariables" . | indent 8 }}
        {{- include "flagfall.tracingVariables" $root | indent 8 }}
        {{- range $own.extraEnv }}
        - {{ toJson . }}
        {{- end }}
      ports:
        - {name: admin, containerPort: 8081}
        {{- if has $role (list "gateway" "fanout") }}
        - {name: http, containerPort: 8080}
        {{- else if eq $role "shard" }}
        - {name: grpc, containerPort: 7070}
        {{- end }}
      {{- /* /healthz depends on nothing outside, so an outage of a database restarts no pod. */}}
      livenessProbe:
        httpGet: {path: /healthz, port: admin}
        periodSeconds: 10
        timeoutSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readyz, port: admin}
        periodSeconds: 2
        timeoutSeconds: 2
        failureThreshold: 3
      volumeMounts:
        - {name: secrets, mountPath: /run/flagfall, readOnly: true}
        {{- if $backups }}
        - {name: backups, mountPath: /backups}
        {{- end }}
  volumes:
    {{- include "flagfall.secretsVolume" . | nindent 4 }}
    {{- with $backups }}
    - {name: backups, persistentVolumeClaim: {claimName: {{ quote . }}}}
    {{- end }}
{{- end }}
