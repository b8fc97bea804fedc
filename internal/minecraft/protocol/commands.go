package protocol

import (
	"bytes"
	"strings"
)

// TypedCommand is a command on its way to the server.
type TypedCommand struct {
	// Line has no leading slash. It is empty if the packet held chat instead.
	Line string
	// Swallowable is false if the command is signed: the server would kick the
	// player for the missing link in their chain of messages.
	Swallowable bool
	// Replacement, if not nil, is the payload that the server must get in place
	// of a swallowed command. It acknowledges the chat that the command did.
	Replacement []byte
}

// ReadCommand decodes a Command or SignedCommand body.
func (v *Version) ReadCommand(kind Kind, body []byte) (TypedCommand, error) {
	r := NewReader(body)
	line := r.Bytes()
	if v.Protocol < V1_19 {
		var isCommand bool
		if line, isCommand = bytes.CutPrefix(line, []byte("/")); !isCommand {
			return TypedCommand{}, r.Err()
		}
	}
	command := TypedCommand{Line: string(line), Swallowable: true}
	if kind == SignedCommand || v.Protocol >= V1_19 && v.Protocol < V1_20_5 {
		r.Skip(8 + 8) // time and salt
		signatures := r.VarInt()
		command.Swallowable = signatures == 0
		if command.Swallowable && v.Protocol >= V1_19_3 {
			if seen := r.VarInt(); seen > 0 {
				command.Replacement = AppendVarInt(v.AppendID(nil, ChatAcknowledgement), seen)
			}
		}
	}
	if err := r.Err(); err != nil {
		return TypedCommand{}, err
	}
	return command, nil
}

// ReadTabRequest gives what has been typed so far, with its slash, from a
// TabRequest body.
func ReadTabRequest(body []byte) (string, error) {
	r := NewReader(body)
	typed := r.Text()
	return typed, r.Err()
}

// ReadTabReply decodes a TabReply body. Each match replaces the last word, so
// a command's name comes with its slash.
func ReadTabReply(body []byte) ([]string, error) {
	r := NewReader(body)
	var matches []string
	for n := r.Count(); n > 0 && r.Err() == nil; n-- {
		matches = append(matches, r.Text())
	}
	return matches, r.Err()
}

// AppendTabReply appends the matches for a TabRequest.
func (v *Version) AppendTabReply(dst []byte, matches []string) []byte {
	dst = AppendVarInt(v.AppendID(dst, TabReply), int32(len(matches)))
	for _, match := range matches {
		dst = AppendString(dst, match)
	}
	return dst
}

const (
	nodeRoot       = 0
	nodeLiteral    = 1
	nodeArgument   = 2
	nodeExecutable = 4

	stringParserID = 5
	greedyString   = 2
)

// treeNode is a literal that we add to the command tree.
type treeNode struct {
	word     string
	children []int // indexes among the added literals
}

// PatchCommandTree returns a payload to send in place of a CommandTree body,
// with one more command. Each of subcommands is one or more words that the
// client offers after the name, such as "top" or "course start". Any text may
// follow any word, and none of it is signed.
//
// Only the root is parsed, so that argument types from mods and later versions
// pass through. Servers put it first; if it is elsewhere, ok is false.
func (v *Version) PatchCommandTree(body []byte, name string, subcommands []string) (payload []byte, ok bool) {
	r := NewReader(body)
	count := r.Count()
	flags := r.Byte()
	rootChildren := make([]int, r.Count())
	for i := range rootChildren {
		rootChildren[i] = int(r.VarInt())
	}
	others := r.Take(r.Len() - 1)
	rootIndex := r.Byte()
	if r.Err() != nil || count == 0 || flags != nodeRoot || rootIndex != 0 {
		return nil, false
	}

	literals := literalTree(name, subcommands)
	anyText := len(literals) // the last of the added nodes
	payload = AppendVarInt(v.AppendID(nil, CommandTree), int32(count+len(literals)+1))
	payload = appendNodeStart(payload, nodeRoot, append(rootChildren, count), 0)
	payload = append(payload, others...)
	for _, literal := range literals {
		payload = appendNodeStart(payload, nodeLiteral|nodeExecutable, append(literal.children, anyText), count)
		payload = AppendString(payload, literal.word)
	}
	payload = AppendString(appendNodeStart(payload, nodeArgument|nodeExecutable, nil, 0), "arguments")
	if v.Protocol >= V1_19 {
		payload = AppendVarInt(payload, stringParserID)
	} else {
		payload = AppendString(payload, "brigadier:string")
	}
	return append(payload, greedyString, rootIndex), true
}

// literalTree puts name first, and shares the words that subcommands begin with.
func literalTree(name string, subcommands []string) []treeNode {
	nodes := []treeNode{{word: name}}
	indexOfPath := map[string]int{}
	for _, subcommand := range subcommands {
		parent, path := 0, ""
		for word := range strings.FieldsSeq(subcommand) {
			path += " " + word
			index, known := indexOfPath[path]
			if !known {
				index = len(nodes)
				indexOfPath[path] = index
				nodes = append(nodes, treeNode{word: word})
				nodes[parent].children = append(nodes[parent].children, index)
			}
			parent = index
		}
	}
	return nodes
}

func appendNodeStart(dst []byte, flags byte, children []int, offset int) []byte {
	dst = AppendVarInt(append(dst, flags), int32(len(children)))
	for _, child := range children {
		dst = AppendVarInt(dst, int32(offset+child))
	}
	return dst
}
