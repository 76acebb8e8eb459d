name: Новый склад
steps:
  - saveAs: store
    request:
      command: CreateCatalogItem
      catalog: Склады
      fields:
        Наименование: Склад ${run.id}
        Код: 000000012
        Площадь: 1250.50
    assert:
      - {path: ref.uuid, operator: notEmpty}
finally:
  - command: Health
