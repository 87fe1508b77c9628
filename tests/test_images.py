"""Images must mount on the oldest kernel, whatever the defaults of a newer mkfs are."""

import shutil

import pytest
from harness import PLAN

SYSTEM = "/usr/sbin:/usr/bin:/sbin:/bin"
NEW_XFS = "[-m crc=0|1,metadir=0|1] [-i nrext64=0|1,exchange=0|1] [-n ftype=0|1,parent=0|1]"
NEW_BTRFS = """no-holes - no explicit hole extents (compat=3.14, safe=4.0, default=5.15)
block-group-tree - block group tree (compat=6.1, safe=6.6, default=6.19)
squota - squota support (compat=6.7)"""


def with_mkfs(robot, filesystem, body):
    robot.script(body, f"mkfs.{filesystem}")
    path = {"PATH": f"{robot.folder}:{SYSTEM}"}
    return robot("--test", "Making A Directory*", PLAN, FILESYSTEM=filesystem, env=path)


@pytest.mark.parametrize(
    ("filesystem", "features", "options"),
    [
        ("xfs", NEW_XFS, "-i nrext64=0 -i exchange=0 -n parent=0 -m metadir=0"),
        ("btrfs", NEW_BTRFS, "-O^block-group-tree"),
    ],
)
def test_features_of_a_newer_mkfs_are_turned_off(robot, filesystem, features, options):
    real = shutil.which(f"mkfs.{filesystem}", path=SYSTEM)
    body = f"""test "$1" = -q || exec echo '{features}'
echo "$*" >options; for image; do :; done; exec {real} -q "$image" """
    with_mkfs(robot, filesystem, body).assert_passed(1)
    assert (robot.folder / "options").read_text().startswith(f"-q {options} /")


def test_image_that_the_kernel_refuses_is_not_blamed_on_the_loop_device(robot):
    message = with_mkfs(robot, "xfs", "true").message
    assert "This kernel refuses the image that mkfs.xfs made" in message
