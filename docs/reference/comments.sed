# What Doxygen reads in place of a header. Line numbers stay, for the sake of its warnings.

# The opening comment describes the file.
1s|^// |/** @file */ /// |
1,/^#pragma/s|^// |/// |

# A layout is described by its fields, without their initialisers and the reserved ones.
s|^struct \w+ : Layout<|/** @ingroup layouts */ /** A layout; see @ref layouts. */ &|
s|^ +Reserved<.*;$||
s|\{this(, .*)?\};|;|

# Doxygen cannot place what specialises another library's template, so that is left out.
s/^struct (std|fmt)::/struct foreign_/
s/^.* std::ranges::enable_.*;/struct foreign_trait;/
