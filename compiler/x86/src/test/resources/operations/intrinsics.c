/* Prints LLVM's declaration of each llvm.x86.* intrinsic that is not overloaded. The prototypes are of LLVM's C interface. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

void *LLVMModuleCreateWithName(const char *name);
unsigned LLVMLookupIntrinsicID(const char *name, size_t length);
int LLVMIntrinsicIsOverloaded(unsigned id);
void *LLVMGetIntrinsicDeclaration(void *module, unsigned id, void **types, size_t count);
char *LLVMPrintValueToString(void *value);

static unsigned number(const char *name) {
    return LLVMLookupIntrinsicID(name, strlen(name));
}

int main(void) {
    void *module = LLVMModuleCreateWithName("all");
    /* The numbers go by the alphabet. */
    for (unsigned id = number("llvm.x86.addcarry.32"); id <= number("llvm.x86.xtest"); id++) {
        if (!LLVMIntrinsicIsOverloaded(id)) {
            puts(LLVMPrintValueToString(LLVMGetIntrinsicDeclaration(module, id, NULL, 0)));
        }
    }
    return 0;
}
