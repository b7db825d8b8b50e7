"""The check of dependencies' licences, on a small project of its own."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[1] / "check-licences"


def check(crate: str, packages: dict[str, dict[str, object]]) -> subprocess.CompletedProcess[str]:
    lock = {"packages": {f"node_modules/{name}": {"version": "1", **it} for name, it in packages.items()}}
    files = {
        "Cargo.toml": f'[package]\nname = "one"\nversion = "1.0.0"\nedition = "2024"\nlicense = "{crate}"\n',
        "Cargo.lock": 'version = 4\n\n[[package]]\nname = "one"\nversion = "1.0.0"\n',
        "src/lib.rs": "",
        "services/web/package-lock.json": json.dumps(lock),
    }
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return subprocess.run([CHECK], cwd=root, capture_output=True, text=True, check=False)


class Licences(unittest.TestCase):
    def test_one_allowed_choice_is_enough_and_a_tool_need_only_be_free(self) -> None:
        done = check("GPL-2.0-only/MIT", {"tool": {"license": "Python-2.0", "dev": True}})
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_each_dependency_that_is_not_allowed_is_named(self) -> None:
        packages: dict[str, dict[str, object]] = {
            "shipped": {"license": "Python-2.0"},
            "workbox-core": {"license": "Python-2.0", "dev": True},
            "unfree": {"license": "CC-BY-NC-4.0", "dev": True},
            "silent": {},
            "garbled": {"license": "(MIT OR"},
        }
        done = check("(MIT OR Apache-2.0) AND GPL-2.0-only", packages)
        self.assertEqual(done.returncode, 1)
        for name in ["crate one", *packages]:
            self.assertIn(f" {name} 1", done.stderr)
