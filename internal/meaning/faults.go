package meaning

// ProgramFaults lists, with commas between, the phrases that only a failing program says.
const ProgramFaults = `возникла непредвиденная ошибка, произошла непредвиденная ошибка, непредвиденная ситуация, поле объекта не обнаружено,
	метод объекта не обнаружен, переменная не определена, ошибка при вызове метода контекста, ошибка при вызове конструктора,
	ошибка при установке значения атрибута, ошибка при получении значения атрибута, не является значением объектного типа,
	ошибка инициализации модуля, ошибка при выполнении обработчика, ошибка при выполнении запроса, ошибка выполнения запроса,
	индекс находится за границами, значение индекса выходит за границы, преобразование значения к типу, недостаточно фактических параметров,
	слишком много фактических параметров, процедура или функция с указанным именем не определена, невосстановимая ошибка,
	нарушение прав доступа, конфликт блокировок при выполнении, сеанс отсутствует или удален, сеанс работы завершен администратором,
	не обнаружено свободной лицензии, unexpected error occurred, unexpected error has occurred, object field not found,
	object method not found, error calling context method, value is not of object type, unhandled exception, access violation,
	traceback most recent call last, there are no free licenses`

var programFaults = phrases(ProgramFaults)

// TellsOfProgramFault reports whether a text holds what only a failing program says, whatever its user did.
func TellsOfProgramFault(text string) bool {
	return holdsOneOf(programFaults, text) || scriptError.MatchString(text)
}
