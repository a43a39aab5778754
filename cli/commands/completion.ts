import { defineCommand } from '../command.ts';

// Each script asks the command itself, so it never goes stale. With no answer, the shell completes a file name.
const SCRIPTS: Record<string, string> = {
  bash: `_kube_certify() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$candidate")
  done < <(kube-certify __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _kube_certify kube-certify
`,
  zsh: `#compdef kube-certify
_kube-certify() {
  local -a candidates
  candidates=(\${(f)"$(kube-certify __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compset -P 1 '--*='
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _kube-certify ]]; then _kube-certify; else compdef _kube-certify kube-certify; fi
`,
};

export const completionCommand = defineCommand({
  usage: 'completion <shell>',
  describe: 'Print the script that makes a shell complete commands, flags and checks',
  positionals: { shell: { type: 'string', choices: Object.keys(SCRIPTS), demandOption: true } },
  examples: [
    ['source <($0 completion bash)', 'In ~/.bashrc'],
    ['source <($0 completion zsh)', 'In ~/.zshrc, after compinit'],
  ],
  handler: ({ shell }) => void process.stdout.write(SCRIPTS[shell] ?? ''),
});
