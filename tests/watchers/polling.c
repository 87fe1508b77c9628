/* A watcher that is shaped like the example in fanotify(7): it polls standard input beside its
 * queue, and ends as soon as that is readable. It stamps each event, and also reports MODIFY. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/fanotify.h>
#include <time.h>
#include <unistd.h>

static const char *field_of(int type)
{
	if (type == FAN_EVENT_INFO_TYPE_OLD_DFID_NAME)
		return "old";
	return type == FAN_EVENT_INFO_TYPE_NEW_DFID_NAME ? "new" : "name";
}

static void print_field(int volume, struct fanotify_event_info_fid *info)
{
	struct file_handle *handle = (void *)info->handle;
	char link[32], path[PATH_MAX + NAME_MAX + 2] = "";
	int directory = open_by_handle_at(volume, handle, O_PATH);
	snprintf(link, sizeof link, "/proc/self/fd/%d", directory);
	if (readlink(link, path, PATH_MAX) > 0) {
		strcat(strcat(path, "/"), (char *)handle->f_handle + handle->handle_bytes);
		printf(", \"%s\": \"", field_of(info->hdr.info_type));
		for (unsigned char *at = (void *)path; *at; at++)
			printf(*at < ' ' || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at);
		putchar('"');
	}
	close(directory);
}

int main(int argc, char **argv)
{
	static struct fanotify_event_metadata buffer[400];
	int volume = argc == 2 ? open(argv[1], O_RDONLY) : -1;
	int queue = fanotify_init(FAN_REPORT_DFID_NAME | FAN_NONBLOCK, O_RDONLY);
	if (fanotify_mark(queue, FAN_MARK_ADD | FAN_MARK_FILESYSTEM,
			  FAN_CREATE | FAN_DELETE | FAN_RENAME | FAN_ATTRIB | FAN_MODIFY |
			  FAN_CLOSE_WRITE | FAN_ONDIR, volume, NULL)) {
		perror("usage: polling MOUNTPOINT");
		return 1;
	}
	setlinebuf(stdout);
	fputs("Press enter to stop.\n", stderr);
	struct pollfd sources[] = {{STDIN_FILENO, POLLIN}, {queue, POLLIN}};
	while (poll(sources, 2, -1) > 0 && !sources[0].revents) {
		ssize_t left = read(queue, buffer, sizeof buffer);
		for (struct fanotify_event_metadata *event = buffer; FAN_EVENT_OK(event, left);
		     event = FAN_EVENT_NEXT(event, left)) {
			struct timespec now;
			clock_gettime(CLOCK_REALTIME, &now);
			printf("{\"ts\": [%ld, %ld], \"mask\": %llu", now.tv_sec, now.tv_nsec, event->mask);
			struct fanotify_event_info_fid *info;
			for (unsigned at = event->metadata_len; at < event->event_len; at += info->hdr.len)
				print_field(volume, info = (void *)((char *)event + at));
			puts("}");
		}
	}
	return 0;
}
