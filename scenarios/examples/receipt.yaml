oko: 1
name: Приходная накладная
task: Создай приходную накладную с номером AI-TEST-2608 от поставщика Банк, добавь две строки товаров, проверь итог и закрой без записи
steps:
  - action: click
    button: {title: Закупки}
  - action: click
    button: {title: Приходные накладные}
  - action: click
    button: {title: Создать}
  - action: inputText
    field: {title: Накладная №}
    value: AI-TEST-2608
  - action: selectReference
    field: {title: Контрагент}
    value: Банк
  - action: click
    button: {title: Добавить}
  - action: selectReference
    table: {}
    field: {title: Номенклатура}
    value: Блокнот
  - action: inputTableCell
    table: {}
    field: {title: Количество}
    value: 2
  - action: click
    button: {title: Добавить}
  - action: selectReference
    table: {}
    field: {title: Номенклатура}
    value: Полка
  - action: inputTableCell
    table: {}
    field: {title: Количество}
    value: 1
  - action: assertField
    field: {title: Накладная №}
    expected: AI-TEST-2608
  - action: assertField
    field: {title: Контрагент}
    expected: Банк
  - action: assertField
    field: {title: Всего}
    expected: 1 490,50
  - action: assertText
    text: Поступление товаров
  - action: closeForm
    onPrompt: discard
