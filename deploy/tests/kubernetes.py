"""A real kube-apiserver, with no controller and no node."""

import functools
import http.client
import json
import secrets
import ssl

from .machine import Machine
from .programs import Json, output

# The API server checks only that these kinds exist, because their real schemas come with their operators.
CUSTOM_KINDS = {
    "ServiceMonitor": "monitoring.coreos.com",
    "PrometheusRule": "monitoring.coreos.com",
    "Issuer": "cert-manager.io",
    "Certificate": "cert-manager.io",
    "HTTPRoute": "gateway.networking.k8s.io",
}


class ApiServer:
    def __init__(self, machine: Machine) -> None:
        self._address, self._token = machine.address("apiserver"), secrets.token_hex(16)
        self._certificate = machine.folder / "apiserver" / "apiserver.crt"
        self._start(machine)
        cluster = {"server": f"https://{self._address}:6443", "certificate-authority": str(self._certificate)}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self._token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.environment = {"KUBECONFIG": machine.write("kubeconfig", json.dumps(config)), "HOME": str(machine.folder)}
        for kind, group in CUSTOM_KINDS.items():
            self._define(kind, group)

    def _start(self, machine: Machine) -> None:
        etcd, peer = (f"http://{machine.address('etcd')}:{port}" for port in (2379, 2380))
        clients = [f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"]
        peers = [f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"]
        machine.start("etcd", ["etcd", *clients, *peers, f"--initial-cluster=default={peer}"])
        key = machine.write("accounts.key", output("openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout"))
        flags = {
            "etcd-servers": etcd,
            "bind-address": self._address,
            "advertise-address": self._address,
            "endpoint-reconciler-type": "none",
            "cert-dir": self._certificate.parent,
            "token-auth-file": machine.write("tokens.csv", f"{self._token},test,test,system:masters\n"),
            "authorization-mode": "RBAC",
            "service-cluster-ip-range": "10.96.0.0/16",
            "service-account-issuer": "https://issuer.invalid",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
        }
        machine.start("apiserver", ["kube-apiserver", *(f"--{name}={value}" for name, value in flags.items())])
        machine.until_listening("apiserver", 6443)
        machine.until("apiserver", "became ready", lambda: self._send("GET", "/readyz", None)[0] == 200)

    def _define(self, kind: str, group: str) -> None:
        plural = f"{kind.lower()}s"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        version = {"name": "v1", "served": True, "storage": True, "schema": schema}
        spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [version]}
        metadata = {"name": f"{plural}.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved, a test"}}
        self.ask(
            "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {"metadata": metadata, "spec": spec}
        )

    def add_namespace(self, name: str) -> None:
        """It admits only pods that meet the restricted Pod Security Standard."""
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        self.ask("POST", "/api/v1/namespaces", {"metadata": {"name": name, "labels": labels}})
        self.ask("POST", f"/api/v1/namespaces/{name}/serviceaccounts", {"metadata": {"name": "default"}})

    def ask(self, method: str, path: str, body: Json = None) -> Json:
        status, reply = self._send(method, path, body)
        assert status < 300, f"{method} {path}: {reply}"
        return json.loads(reply)

    def _send(self, method: str, path: str, body: Json) -> tuple[int, str]:
        trust = ssl.create_default_context(cafile=self._certificate)
        connection = http.client.HTTPSConnection(self._address, 6443, timeout=30, context=trust)
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        try:
            headers = {"Authorization": f"Bearer {self._token}", "Content-Type": kind}
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            return reply.status, reply.read().decode()
        finally:
            connection.close()


@functools.cache
def api_server() -> ApiServer:
    """One for all tests, since it is slow to start. Its machine closes when they end."""
    return ApiServer(Machine())


def selects(selector: Json, labels: dict[str, str]) -> bool:
    expressions = selector.get("matchExpressions", [])
    assert all(each["operator"] == "In" for each in expressions)
    return bool(selector.get("matchLabels", {}).items() <= labels.items()) and all(
        labels.get(each["key"]) in each["values"] for each in expressions
    )
