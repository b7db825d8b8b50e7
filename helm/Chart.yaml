apiVersion: v2
name: flagfall
description: A chess server with one timeline for each game, no lost move and a fair flag
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.29.0-0"
keywords: [chess, websocket]
