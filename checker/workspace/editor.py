"""Settings with which VS Code finds the environment, the checks and a way to debug them."""

import json

CHECKS = ["--impl=exercises"]  # As two words, VS Code would take the second for a test to run.
SETTINGS = {
    "settings": {
        "python.defaultInterpreterPath": "${workspaceFolder}/.venv",
        "python.testing.pytestEnabled": True,
        "python.testing.pytestArgs": ["tests/katas", *CHECKS],
    },
    "launch": {
        "version": "0.2.0",
        "configurations": [
            {"name": "This file", "type": "debugpy", "request": "launch", "program": "${file}"},
            {
                "name": "This exercise's checks",
                "type": "debugpy",
                "request": "launch",
                "module": "pytest",
                "args": ["tests/katas/test_${fileBasename}", *CHECKS, "--in-process"],
            },
        ],
    },
    "extensions": {"recommendations": ["ms-python.python"]},
}
FILES = {f".vscode/{name}.json": json.dumps(v, indent=2) + "\n" for name, v in SETTINGS.items()}
