oko: 1
name: Приходная накладная
task: Создай приходную накладную с номером AI-TEST-2608 от поставщика Банк и закрой её без записи
steps:
  - action: openNavigationLink
    link: e1cib/list/Документ.ПоступлениеТоваровУслуг
    targetForm: {formName: Документ.ПоступлениеТоваровУслуг.Форма.ФормаСписка, saveAs: list}
  - action: click
    form: list
    button: {title: Создать}
  - action: waitForm
    formName: Документ.ПоступлениеТоваровУслуг.Форма.ФормаДокументаТовары
    newForm: true
    saveAs: receipt
  - action: inputText
    form: receipt
    field: {title: Накладная №}
    value: AI-TEST-2608
  - action: selectReference
    form: receipt
    field: {title: Контрагент}
    value: Банк
  - action: assertField
    form: receipt
    field: {title: Накладная №}
    expected: AI-TEST-2608
  - action: assertField
    form: receipt
    field: {title: Контрагент}
    expected: Банк
  - action: assertText
    text: Поступление товаров
  - action: closeForm
    form: receipt
    onPrompt: discard
