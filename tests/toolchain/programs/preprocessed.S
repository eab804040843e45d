#include <asm/unistd.h>

	.text
	.globl	from_preprocessed_assembly
from_preprocessed_assembly:
	movl	$__NR_fstat, %eax
	ret
