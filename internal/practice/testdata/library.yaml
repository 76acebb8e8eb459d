name: Библиотека
sections:
  - title: Фонд
    items: [Справочник.Книги, Документ.Выдача, Отчет.Выданное]
catalogs:
  - name: Книги
    itemTitle: Книга
    fields:
      - {name: Залог, type: number}
    data:
      - {Наименование: Атлас, Залог: 500}
      - {Наименование: Словарь, Залог: 1200}
documents:
  - name: Выдача
    title: Выдачи
    itemTitle: Выдача книг
    fields:
      - {name: Читатель, required: true}
      - {name: Итого, type: number, total: Книги.Сумма, footer: true}
    tables:
      - name: Книги
        columns:
          - {name: Книга, type: Справочник.Книги}
          - {name: Штук, type: number}
          - {name: Залог, type: number, from: Книга.Залог}
          - {name: Сумма, type: number, product: [Штук, Залог]}
reports:
  - {name: Выданное, source: Документ.Выдача.Книги, groupBy: [Книга], sum: [Штук]}
faults:
  wrong-total: {at: Документ.Выдача.Итого}
