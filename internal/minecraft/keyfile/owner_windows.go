package keyfile

import "io/fs"

// keepOwner has nothing to do: a new file takes its folder's permissions.
func keepOwner(string, fs.FileInfo) {}
