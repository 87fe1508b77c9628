/* Copies lines. With "event" it keeps each one, and with "record" a few bytes for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *volatile kept;

int main(int argc, char **argv)
{
	char *line = NULL;
	size_t size = 0;
	setlinebuf(stdout);
	while (argc == 2 && getline(&line, &size, stdin) > 0 && fputs(line, stdout) >= 0) {
		if (!strcmp(argv[1], "event"))
			kept = strdup(line);
		else if (!strcmp(argv[1], "record"))
			kept = malloc(16);
	}
	return 0;
}
