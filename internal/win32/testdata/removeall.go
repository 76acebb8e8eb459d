// For tests under Wine 8 only, where os.RemoveAll fails: Wine lacks the newer way to delete a file, and Go does not
// fall back on its answer. scripts/wine-test.sh lays this file over each package that it builds.
// The variable is internal to Go, so check it at each upgrade.

package main

import _ "unsafe" // for go:linkname

//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
