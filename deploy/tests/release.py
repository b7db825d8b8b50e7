"""A Helm release on the API server. This plays the controllers and the kubelet, so that its pods really run."""

import base64
import re
import time
from datetime import UTC, datetime

from local_cluster import tools

from . import stores
from .kubernetes import api_server, selects
from .machine import Container, Machine, unread_variables
from .programs import PATIENCE_S, Json

CHART = str(tools.ROOT / "helm")
GATEWAY, SHARD, FANOUT = "flagfall-gateway-0", "flagfall-shard-0", "flagfall-fanout-0"
# No proxy here needs time to notice a stop.
QUICK = ("--set", "gateway.stopDelaySeconds=0,fanout.stopDelaySeconds=0")
GROUPS = {
    "apis/apps/v1": ("deployments", "statefulsets"),
    "apis/autoscaling/v2": ("horizontalpodautoscalers",),
    "apis/batch/v1": ("jobs",),
    "apis/cert-manager.io/v1": ("certificates", "issuers"),
    "apis/gateway.networking.k8s.io/v1": ("httproutes",),
    "apis/monitoring.coreos.com/v1": ("prometheusrules", "servicemonitors"),
    "apis/networking.k8s.io/v1": ("ingresses", "networkpolicies"),
    "apis/policy/v1": ("poddisruptionbudgets",),
}


class Release:
    """The release `flagfall`, in a namespace of its own."""

    def __init__(self, machine: Machine, namespace: str) -> None:
        self.api, self.machine, self.namespace = api_server(), machine, namespace
        self._running: dict[str, Json] = {}
        self.api.add_namespace(namespace)

    def path(self, kind: str) -> str:
        group = next((group for group, kinds in GROUPS.items() if kind in kinds), "api/v1")
        return f"/{group}/namespaces/{self.namespace}/{kind}"

    def all(self, kind: str) -> dict[str, Json]:
        return {each["metadata"]["name"]: each for each in self.api.ask("GET", self.path(kind))["items"]}

    def add_secret(self, name: str, data: dict[str, str]) -> None:
        self.api.ask("POST", self.path("secrets"), {"metadata": {"name": name}, "stringData": data})

    def secret(self, name: str, key: str) -> bytes:
        return base64.b64decode(self.all("secrets")[name]["data"][key])

    def helm(self, verb: str, *flags: str) -> int:
        """Runs Helm, and each hook that it waits for. Gives its status."""
        chart = [] if verb in ("rollback", "test", "uninstall") else [CHART]
        arguments = ["helm", verb, "flagfall", *chart, "--namespace", self.namespace, *flags]
        self.machine.start("helm", arguments, self.api.environment)
        deadline = time.monotonic() + PATIENCE_S
        while self.machine.children["helm"].poll() is None and time.monotonic() < deadline:
            self.run_jobs(hooks=True)
            time.sleep(0.1)
        return self.machine.finish("helm")

    def must(self, verb: str, *flags: str) -> None:
        if self.helm(verb, *flags):
            logs = (self.machine.log(name) for name in ("helm", "flagfall-migrate", "flagfall-test"))
            raise AssertionError("\n".join(log.read_text()[-1500:] for log in logs if log.exists()))

    def pods(self) -> dict[str, Json]:
        """The template of each pod that should be running."""
        least = {name: each["spec"]["minReplicas"] for name, each in self.all("horizontalpodautoscalers").items()}
        return {
            f"{name}-{index}": workload["spec"]["template"]
            for name, workload in (self.all("deployments") | self.all("statefulsets")).items()
            for index in range(least.get(name, workload["spec"]["replicas"]))
        }

    def roles(self) -> list[str]:
        return [name for name, pod in self.pods().items() if _is_flagfall(pod["spec"]["containers"][0])]

    def behind(self, service: str, port: int | str) -> tuple[str, int]:
        """The first pod that a Service sends this port to, and the port there."""
        spec = self.all("services")[service]["spec"]
        target = next(each["targetPort"] for each in spec["ports"] if port in (each["port"], each["name"]))
        name, pod = next(
            pod for pod in self.pods().items() if selects({"matchLabels": spec["selector"]}, _labels(pod[1]))
        )
        return name, next(
            each["containerPort"] for each in pod["spec"]["containers"][0]["ports"] if each["name"] == target
        )

    def reconcile(self, only: list[str] | None = None) -> None:
        """Starts each missing pod, and replaces each changed one and waits for it, one at a time."""
        for name, service in self.all("services").items():
            for port in service["spec"]["ports"]:
                pod, target = self.behind(name, port["port"])
                self.machine.endpoints[f"{name}:{port['port']}"] = f"{self.machine.address(pod)}:{target}"
        for name, pod in self.pods().items():
            if self._running.get(name) == pod or (only and name not in only):
                continue
            replaces = name in self._running
            assert not replaces or self.machine.stop(name) == 0, f"{name} did not stop cleanly"
            container = self.container(name, pod)
            if _is_flagfall(pod["spec"]["containers"][0]):
                self.machine.run(container)
            else:
                stores.stand_in(self.machine, container)
            self._running[name] = pod
            if replaces:
                self.machine.until_ready(name)

    def until_ready(self) -> None:
        for name in self.roles():
            self.machine.until_ready(name)

    def run_jobs(self, *, hooks: bool) -> None:
        for kind in ("jobs", "pods"):
            for name, found in self.all(kind).items():
                is_hook = "helm.sh/hook" in found["metadata"].get("annotations", {})
                is_new = not found["status"] or found["status"].get("phase") == "Pending"
                if is_new and is_hook == hooks and "deletionTimestamp" not in found["metadata"]:
                    self.machine.run(self.container(name, found["spec"]["template"] if kind == "jobs" else found))
                    status = _finished(kind, self.machine.finish(name) == 0)
                    self.api.ask("PATCH", f"{self.path(kind)}/{name}/status", {"status": status})

    def container(self, name: str, pod: Json) -> Container:
        """What the kubelet would start, if the API server admits the pod."""
        spec = pod["spec"]
        (described,) = spec["containers"]
        mounts = {each["name"]: each["mountPath"] for each in described.get("volumeMounts", [])}
        claims = [{"name": each, "emptyDir": {}} for each in mounts if "volumes" not in spec]
        trial = {"metadata": {"name": "admitted"}, "spec": {"volumes": claims} | spec}
        self.api.ask("POST", f"{self.path('pods')}?dryRun=All", trial)

        fields, variables = {"metadata.name": name, "status.podIP": self.machine.address(name)}, dict[str, str]()

        def expand(text: str) -> str:
            return re.sub(r"\$\((\w+)\)", lambda found: variables[found[1]], text)

        for variable in described.get("env", []):
            match variable.get("valueFrom"):
                case {"fieldRef": {"fieldPath": path}}:
                    variables[variable["name"]] = fields[path]
                case {"secretKeyRef": {"name": secret, "key": key}}:
                    variables[variable["name"]] = self.secret(secret, key).decode()
                case _:
                    variables[variable["name"]] = expand(variable["value"])
        files = {
            f"{mounts[volume['name']]}/{path}": content
            for volume in spec.get("volumes", [])
            for path, content in self._files(volume).items()
        }
        program = described.get("command", ["flagfall"] if _is_flagfall(described) else [])
        arguments = [*program, *map(expand, described.get("args", []))]
        container = Container(name, described["image"], arguments, variables, files)
        assert program != ["flagfall"] or not unread_variables(container), unread_variables(container)
        return container

    def _files(self, volume: Json) -> dict[str, bytes]:
        if "configMap" in volume:
            data = self.all("configmaps")[volume["configMap"]["name"]]["data"]
            return {key: text.encode() for key, text in data.items()}
        sources = [source["secret"] for source in volume["projected"]["sources"] or []]
        return {item["path"]: self.secret(each["name"], item["key"]) for each in sources for item in each["items"]}

    def admits(self, sender: dict[str, str], receiver: str, port: int) -> bool:
        """Whether the network policies let a pod of this namespace, with these labels, reach that pod."""
        labels = _labels(self.pods()[receiver])
        policies = [each["spec"] for each in self.all("networkpolicies").values()]
        governing = [policy for policy in policies if selects(policy["podSelector"], labels)]
        rules = [rule for policy in governing for rule in policy.get("ingress", [])]
        return not governing or any(
            "from" not in rule
            or any(list(peer) == ["podSelector"] and selects(peer["podSelector"], sender) for peer in rule["from"])
            for rule in rules
            if port in (each["port"] for each in rule["ports"])
        )


def _labels(pod: Json) -> dict[str, str]:
    return dict(pod["metadata"]["labels"])


def _is_flagfall(container: Json) -> bool:
    return "flagfall:" in container["image"]


def _finished(kind: str, succeeded: bool) -> Json:
    if kind == "pods":
        return {"phase": "Succeeded" if succeeded else "Failed"}
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    steps = ("SuccessCriteriaMet", "Complete") if succeeded else ("FailureTarget", "Failed")
    conditions = [{"type": step, "status": "True"} for step in steps]
    return {"startTime": now, "conditions": conditions} | ({"completionTime": now} if succeeded else {})
