package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"oko/internal/lang"
	"oko/internal/verdict"
)

// MaxShards bounds the number of shards in a run.
const MaxShards = 1000

// checkShards refuses shards of different runs and notes those that are missing. It also adds up what the runs chose.
func (m *Merger) checkShards() error {
	var first *part
	seen := map[int]string{}
	whole := Selection{}
	var filters []string
	for i, p := range m.parts {
		s := p.Selection
		switch {
		case p.Status == "starting":
			continue
		case s == nil:
			count := max(1, len(p.Scenarios))
			s = &Selection{Found: count, Chosen: count}
		case s.Shards == 0:
		case s.Shard < 1 || s.Shard > s.Shards || s.Shards > MaxShards:
			return lang.Errorf("%s: there is no shard %d of %d", p.dir, s.Shard, s.Shards)
		case first == nil:
			first, seen[s.Shard] = &m.parts[i], p.dir
		case s.Shards != first.Selection.Shards || s.Digest != first.Selection.Digest:
			return lang.Errorf("%s and %s are not shards of one run: their scenarios or their numbers of shards differ", first.dir, p.dir)
		case seen[s.Shard] != "":
			return lang.Errorf("%s and %s are both shard %d of %d", seen[s.Shard], p.dir, s.Shard, s.Shards)
		default:
			// The first shard has counted the scenarios of them all.
			seen[s.Shard] = p.dir
			continue
		}
		whole.Found, whole.Chosen = whole.Found+s.Found, whole.Chosen+s.Chosen
		if s.By != "" && !slices.Contains(filters, s.By) {
			filters = append(filters, s.By)
		}
	}
	whole.By = strings.Join(filters, "; ")
	m.suite.Selection = &whole
	if first == nil {
		return nil
	}
	var missing []string
	for shard := 1; shard <= first.Selection.Shards; shard++ {
		if seen[shard] == "" {
			missing = append(missing, strconv.Itoa(shard))
		}
	}
	if len(missing) > 0 {
		m.suite.Problems = slices.Insert(m.suite.Problems, 0, Problem{verdict.Broken, "MissingShard",
			lang.Sprintf("there are no results of shard %s of %d", strings.Join(missing, ", "), first.Selection.Shards)})
	}
	slices.SortStableFunc(m.parts, func(a, b part) int {
		return cmp.Or(a.Selection, &Selection{}).Shard - cmp.Or(b.Selection, &Selection{}).Shard
	})
	return nil
}
