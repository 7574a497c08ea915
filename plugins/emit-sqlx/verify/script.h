/* The text of compile.cjs, which the build turns into an array. A NUL ends it. */
#ifndef DATAFORM_VERIFY_SCRIPT_H
#define DATAFORM_VERIFY_SCRIPT_H

extern const unsigned char compile_script[];

#endif
