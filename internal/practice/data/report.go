package data

import (
	"maps"
	"math/big"
	"slices"

	"oko/internal/practice/config"
)

// Tabulate makes a report: a row of headings, a row per group and a row of totals.
// Only the non-empty values of filter apply.
func (s Set) Tabulate(r *config.Report, filter Row) [][]string {
	keys, sums := s.reportFields(r, r.GroupBy), s.reportFields(r, r.Sum)
	byKeys := func(a, b Row) int {
		for _, f := range keys {
			if order := s.Compare(f, a[f.Name], b[f.Name]); order != 0 {
				return order
			}
		}
		return 0
	}
	rows := s.postedRows(r, filter)
	slices.SortStableFunc(rows, byKeys)

	var headings []string
	for _, f := range slices.Concat(keys, sums) {
		headings = append(headings, f.Title)
	}
	lines := [][]string{headings}
	for rest := rows; len(rest) > 0; {
		size := 1
		for size < len(rest) && byKeys(rest[0], rest[size]) == 0 {
			size++
		}
		var line []string
		for _, f := range keys {
			line = append(line, s.Present(f, rest[0][f.Name]))
		}
		lines, rest = append(lines, append(line, addUp(sums, rest[:size])...)), rest[size:]
	}
	total := make([]string, len(keys))
	total[0] = "Итого"
	return append(lines, append(total, addUp(sums, rows)...))
}

func (s Set) reportFields(r *config.Report, names []string) config.Fields {
	var fields config.Fields
	for _, name := range names {
		fields = append(fields, s.ReportField(r, name))
	}
	return fields
}

// postedRows joins each source row with its document's attributes.
func (s Set) postedRows(r *config.Report, filter Row) []Row {
	t, table := s.Member(r.Source)
	var rows []Row
	for _, o := range s.Of(t) {
		for _, line := range o.Tables[t.Table(table).Name] {
			row := maps.Clone(o.Fields)
			maps.Copy(row, line)
			keep := o.Is(config.Posted)
			for name, want := range filter {
				keep = keep && (want == "" || row[name] == want)
			}
			if keep {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func addUp(fields config.Fields, rows []Row) []string {
	var cells []string
	for _, f := range fields {
		sum := new(big.Rat)
		for _, row := range rows {
			sum.Add(sum, config.Rat(row[f.Name]))
		}
		cells = append(cells, f.Format(f.Round(sum)))
	}
	return cells
}
