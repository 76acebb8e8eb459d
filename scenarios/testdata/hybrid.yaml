oko: 1
arrange: stages\store.yaml
ui: stages/open.ui.json
assert:
  steps:
    - request: {command: GetObject, kind: catalog, name: Склады, uuid: "${store.ref.uuid}"}
      retry: {attempts: 3, delaySeconds: 0}
      assert:
        - {path: fields.Код.presentation, expected: 000000012}
        - {path: fields.Родитель, expected: null}
