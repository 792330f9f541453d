"""The modules and packages of JavaScript and TypeScript."""
