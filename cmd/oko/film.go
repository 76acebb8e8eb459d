package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"oko/internal/film"
	"oko/internal/lang"
	"oko/internal/wholefile"
)

func (c *cli) filmCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   lang.Text("film DIR"),
		Short: lang.Text("Turn a run's frames into an animated GIF"),
		Args:  oneArg,
		RunE: func(_ *cobra.Command, dirs []string) error {
			content, err := film.Make(dirs[0])
			if err != nil {
				return err
			}
			path := cmp.Or(out, filepath.Join(dirs[0], "film.gif"))
			if err := wholefile.Share(path, content); err != nil {
				return err
			}
			c.printf("Film: %s\n", path)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", lang.Text("write the film to `FILE` (default: film.gif in the run's folder)"))
	return cmd
}
