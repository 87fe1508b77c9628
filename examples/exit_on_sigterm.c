/* Link this into a test build, so that SIGTERM ends the watcher through exit(3). Under the default
 * action, gcov writes no counts and LeakSanitizer looks for no leaks. */
#include <signal.h>
#include <stdlib.h>

static void leave(int number)
{
	(void)number;
	exit(0);
}

__attribute__((constructor)) static void install(void)
{
	signal(SIGTERM, leave);
}
