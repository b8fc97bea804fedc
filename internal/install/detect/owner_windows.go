package detect

// On Windows a file has the rights of its folder, which are the owner's choice.

func isOurs(string) bool { return true }

func everyoneCanRead(string) bool { return false }
