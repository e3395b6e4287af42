// Package inside lets the project's packages reach the parts of a public type that are no API.
//
// The debugger, the views and the PPE need an SPE's core and MFC. Methods for that would be frozen
// with the rest of package emu, and so would every type that they return. So the public type embeds
// a [Door] instead, which has nothing exported and which only [Of] opens.
package inside

// A Door leads to the inside of the type that embeds it. That type embeds it under an unexported alias.
type Door[T any] struct{ behind T }

// NewDoor returns a door to a value.
func NewDoor[T any](behind T) Door[T] { return Door[T]{behind} }

func (d Door[T]) open() T { return d.behind }

// Of returns what lies behind a value's door.
func Of[T any](outside interface{ open() T }) T { return outside.open() }
