/* PoCL 3.1 without two costs that are most of its compile time. This driver
 * links PoCL and stands in front of it. The machine code stays the same.
 *
 * - It would parse its whole library of 10 MB for each new context.
 * - It asks malloc for 256 MB to size a binary, and MALLOC_PERTURB_ fills them.
 *
 * LLVM 15's functions are declared as C++ has them on x86-64, where an object
 * is returned through a first parameter. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define PARSE_FILE \
  "_ZN4llvm11parseIRFileENS_9StringRefERNS_12SMDiagnosticERNS_11LLVMContextE" \
  "NS_12function_refIFNS_8OptionalINSt7__cxx1112basic_stringIcSt11char_trait" \
  "sIcESaIcEEEEES0_EEE"
#define OPEN_FILE \
  "_ZN4llvm19getLazyIRFileModuleENS_9StringRefERNS_12SMDiagnosticERNS_11LLVM" \
  "ContextEb"
#define IS_DECLARATION "_ZNK4llvm11GlobalValue13isDeclarationEv"
#define READ_BODY "_ZN4llvm11GlobalValue11materializeEv"

typedef struct Module Module;
typedef struct Global Global;

typedef struct {
  const char *data;
  size_t size;
} String;

typedef struct {
  void *function, *data;
} Callback;

Module **parse_file (Module **result, String path, void *diagnostic,
    void *context, Callback layout) __asm__(PARSE_FILE);
Module **open_file (Module **result, String path, void *diagnostic,
    void *context, bool lazy_metadata) __asm__(OPEN_FILE);
bool is_declaration (Global *global) __asm__(IS_DECLARATION);
void **read_body (void **error, Global *global) __asm__(READ_BODY);
Module *LLVMGetGlobalParent (Global *global);
__typeof__ (clGetPlatformIDs) POclIcdGetPlatformIDsKHR;

static __typeof__ (parse_file) *llvm_parse_file;
static __typeof__ (is_declaration) *llvm_is_declaration;
static __typeof__ (clGetProgramInfo) *pocl_program_info;

Module **
parse_file (Module **result, String path, void *diagnostic, void *context,
    Callback layout)
{
  static const char library[] = "/pocl/kernel-";

  if (memmem (path.data, path.size, library, strlen (library)))
    return open_file (result, path, diagnostic, context, false);
  return llvm_parse_file (result, path, diagnostic, context, layout);
}

/* PoCL asks this before it looks into any function of its library. */
bool
is_declaration (Global *global)
{
  void *error = NULL;

  if (LLVMGetGlobalParent (global))
    read_body (&error, global);
  if (error)
    abort ();
  return llvm_is_declaration (global);
}

static cl_int
program_info (cl_program program, cl_program_info name, size_t room,
    void *value, size_t *size)
{
  const char *fill = getenv ("MALLOC_PERTURB_");
  cl_int status;

  mallopt (M_PERTURB, 0);
  status = pocl_program_info (program, name, room, value, size);
  mallopt (M_PERTURB, fill ? atoi (fill) : 0);
  return status;
}

__attribute__ ((constructor)) static void
stand_in_front (void)
{
  cl_platform_id platform;
  cl_icd_dispatch *table;

  llvm_parse_file = dlsym (RTLD_NEXT, PARSE_FILE);
  llvm_is_declaration = dlsym (RTLD_NEXT, IS_DECLARATION);

  POclIcdGetPlatformIDsKHR (1, &platform, NULL);
  table = *(cl_icd_dispatch **) platform;
  pocl_program_info = table->clGetProgramInfo;
  table->clGetProgramInfo = program_info;
}
