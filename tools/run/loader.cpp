#include "run/loader.hpp"

#include "run/folders.hpp"

#include <ibwire/print/text.hpp>

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace ibwire::tool {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_file = "/proc/self/exe";
constexpr int max_nested_scripts = 5;  // As Linux allows.

Error refusal(const std::string& subject, const std::string& fault) {
    return Error::transport(printable(subject) + " " + fault, std::errc::not_supported);
}

template <class T>
T read_at(std::istream& file, std::size_t offset) {
    T value{};
    file.seekg(static_cast<std::streamoff>(offset))
        .read(reinterpret_cast<char*>(&value), sizeof value);
    file.clear();
    return value;
}

Result<> check_elf(const std::string& path, std::istream& file, const ElfW(Ehdr) & header) {
    std::ifstream own{own_file, std::ios::binary};
    const auto own_header = read_at<ElfW(Ehdr)>(own, 0);
    if (header.e_ident[EI_CLASS] != own_header.e_ident[EI_CLASS] ||
        header.e_machine != own_header.e_machine) {
        return refusal(path, "is built for another architecture");
    }
    for (std::size_t i = 0; i < header.e_phnum; ++i) {
        const auto segment = read_at<ElfW(Phdr)>(file, header.e_phoff + i * header.e_phentsize);
        if (segment.p_type == PT_INTERP) return success();
    }
    return refusal(path, "is statically linked");
}

Result<> check_program(const std::string& path, int scripts) {
    struct stat facts{};
    std::ifstream file{path, std::ios::binary};
    if (!file || stat(path.c_str(), &facts) != 0) return refusal(path, "cannot be read");
    if ((facts.st_mode & (S_ISUID | S_ISGID)) != 0) return refusal(path, "is setuid or setgid");
    if (geteuid() != 0 && getxattr(path.c_str(), "security.capability", nullptr, 0) > 0) {
        return refusal(path, "has file capabilities");
    }
    const auto header = read_at<ElfW(Ehdr)>(file, 0);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) return check_elf(path, file, header);
    if (scripts == max_nested_scripts) return refusal(path, "is a script of too many scripts");

    const auto start = read_at<std::array<char, 256>>(file, 0);
    std::string interpreter = "/bin/sh";  // For a script that names none.
    if (start[0] == '#' && start[1] == '!') {
        std::istringstream{std::string{start.begin() + 2, std::ranges::find(start, '\0')}} >>
            interpreter;
    }
    return check_program(interpreter, scripts + 1);
}

/// Linux takes the carriage return for a part of the interpreter's name, and finds no such file.
/// After an option it is for the interpreter to judge.
Result<std::string> unless_crlf(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    const auto start = read_at<std::array<char, 256>>(file, 0);
    const std::string_view line{start.begin(), std::ranges::find(start, '\n')};
    if (!line.starts_with("#!") || !line.ends_with('\r') || line.find(" -") != line.npos)
        return path;
    return refusal(path, "has CRLF line endings, so its #! line names no program");
}

/// The rest of a list in the environment goes after `first`.
void prepend(const char* variable, const std::string& first) {
    const char* const rest = std::getenv(variable);
    setenv(variable, (rest != nullptr && *rest != '\0' ? first + ":" + rest : first).c_str(), 1);
}

}  // namespace

Result<std::string> find_program(const std::string& name) {
    const auto runs = [](const fs::path& path) {
        std::error_code absent;
        return fs::is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0;
    };
    if (name.find('/') != std::string::npos) {
        return runs(name) ? unless_crlf(name) : refusal(name, "is not an executable file");
    }
    const char* const search = std::getenv("PATH");
    std::istringstream folders{std::string{search != nullptr ? search : "/bin:/usr/bin"} + ":"};
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path path = fs::path{folder.empty() ? "." : folder} / name;
        if (runs(path)) return unless_crlf(path);
    }
    const bool for_admins = runs(fs::path{"/usr/sbin"} / name);
    return refusal(name,
                   for_admins ? "is not on the PATH, but in /usr/sbin" : "is not on the PATH");
}

Result<> check_takes_preloads(const std::string& path) { return check_program(path, 0); }

Result<> preload(const std::string& name) {
    std::error_code unknown;
    const fs::path home = fs::read_symlink(own_file, unknown).parent_path();
    fs::path library = home / "run" / name;  // In the build tree.
    if (!fs::exists(library, unknown)) {
        // Relative to this program, so that an installed tree can be moved.
        const fs::path folder = fs::path{preload_folder}.lexically_relative(program_folder);
        library = (home / folder / name).lexically_normal();
    }
    if (library.native().find_first_of(" :$") != std::string::npos) {
        return refusal(library, "cannot be preloaded from a path with a space, colon or $ in it");
    }
    void* const loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (loaded == nullptr) return refusal("cannot preload", printable(dlerror()));
    dlclose(loaded);
    prepend("LD_PRELOAD", library);
    // Else a program built with g++'s AddressSanitizer refuses any preload.
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    return success();
}

}  // namespace ibwire::tool
