#include "run/isolation.hpp"

#include <ibwire/adapters/descriptor.hpp>

#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <sys/mount.h>

#include <filesystem>
#include <span>

namespace ibwire::tool {
namespace {

constexpr const char* device_folder = "/dev/infiniband";

Result<> write_file(const std::string& path, const std::string& text) {
    const Descriptor file = open_descriptor(path, O_WRONLY);
    if (!file || write(*file, text.data(), text.size()) < 0) return os_error(path, errno);
    return success();
}

std::string mapped_to_itself(unsigned id) {
    return std::to_string(id) + " " + std::to_string(id) + " 1";
}

/// An ordinary user gets a mount namespace only along with a user namespace. Each id stays what it
/// is, and the capabilities that come with the namespace end at `exec`.
Result<> enter_user_namespace() {
    const std::pair<const char*, std::string> settings[] = {
        {"/proc/self/uid_map", mapped_to_itself(geteuid())},
        {"/proc/self/setgroups", "deny"},
        {"/proc/self/gid_map", mapped_to_itself(getegid())},
    };
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) {
        // Linux says "no space" where the setting is 0, and people would look at their disks.
        if (errno != ENOSPC) return os_error("no user namespace", errno);
        return Error::transport("user.max_user_namespaces allows no user namespace",
                                std::errc::operation_not_permitted);
    }
    for (const auto& [path, text] : settings) {
        if (Result<> written = write_file(path, text); !written) return written;
    }
    return success();
}

Result<> cover_device_folder() {
    // The host's later mounts, such as an automounter's, still come in. Ours never goes out.
    if (mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0)
        return os_error("no private mounts", errno);

    std::error_code unknown;
    const bool is_working_folder = std::filesystem::equivalent(".", device_folder, unknown);
    if (mount("ibwire", device_folder, "tmpfs", MS_RDONLY | MS_NODEV, "mode=555") != 0)
        return os_error("no mount", errno);
    if (is_working_folder && chdir(device_folder) != 0) return os_error("chdir", errno);
    return success();
}

/// Omni-Path's driver has files of its own, through which PSM2 and others send packets.
Result<> cover_hfi1_files() {
    glob_t files{};
    glob("/dev/hfi1*", 0, nullptr, &files);
    Result<> covered = success();
    for (const char* file : std::span{files.gl_pathv, files.gl_pathc}) {
        if (mount("/dev/null", file, nullptr, MS_BIND, nullptr) != 0)
            covered = os_error(std::string{"no mount on "} + file, errno);
    }
    globfree(&files);
    return covered;
}

}  // namespace

Result<> hide_real_devices() {
    if (access(device_folder, F_OK) != 0 && errno == ENOENT) return success();
    Result<> hidden = unshare(CLONE_NEWNS) == 0 ? success() : enter_user_namespace();
    if (hidden) hidden = cover_device_folder();
    if (hidden) hidden = cover_hfi1_files();
    if (!hidden) {
        hidden.error().message = "cannot hide /dev/infiniband (" + hidden.error().message +
                                 "), so a program that escapes the preload would reach the real "
                                 "fabric; --preload-only accepts that";
    }
    return hidden;
}

}  // namespace ibwire::tool
