package main

import (
	"container/ring" // Not among the packages that are built ahead.
	"fmt"
)

func main() {
	var a, b int
	fmt.Scan(&a, &b)
	fmt.Println(ring.New(a + b).Len())
}
