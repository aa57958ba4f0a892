#!/bin/sh
# Runs a command in a bubblewrap sandbox, for `patternhall arena --wrap examples/sandbox.sh`.
#
# The command has no network and sees no other process. It can read /usr and the folders in
# PATTERNHALL_FOLDERS, of which the first is its own, and can write only to a small /tmp.
set -euf
MEMORY=$((2 << 30)) # bytes of address space, for each process
PROCESSES=32        # threads included
TMP=$((64 << 20))

set -- prlimit --as=$MEMORY --nproc=$PROCESSES --core=0 -- "$@"
if [ "$(id -u)" = 0 ]; then
    # No cap on processes binds root, so the command becomes a user that nothing else runs as.
    user=$((1000000 + $$))
    set -- --cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID \
        setpriv --reuid=$user --regid=$user --clear-groups --inh-caps=-all -- "$@"
else
    set -- --unshare-user --disable-userns "$@"
fi
set -- --remount-ro / --remount-ro /dev --chdir "$PWD" "$@"
IFS=:
for folder in $PATTERNHALL_FOLDERS; do
    set -- --dir "$folder" --ro-bind "$folder" "$folder" "$@"
done
exec bwrap --unshare-net --unshare-pid --unshare-ipc --unshare-uts --new-session --die-with-parent \
    --clearenv --setenv PATH "$PATH" --setenv LANG C.UTF-8 \
    --setenv HOME /tmp --setenv OPENBLAS_NUM_THREADS 1 --setenv PYTHONHASHSEED 0 \
    --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 \
    --dir /etc --ro-bind-try /etc/alternatives /etc/alternatives \
    --proc /proc --dev /dev --perms 1777 --size $TMP --tmpfs /tmp --dir "$PWD" "$@"
