# Has no .note.GNU-stack section, which must not make the stack executable.
	.text
	.globl	from_plain_assembly
from_plain_assembly:
	movl	$4, %eax
	ret
