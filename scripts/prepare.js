// Builds the package for npm. When npm installs it from Git with --global, as pre-commit has it do, npm leaves out the
// tools that the build needs, so they are installed here. It is JavaScript because tsx is one of them.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const npm = (command) => execSync(`npm ${command} --global=false --location=project`, { stdio: 'inherit' });

if (!existsSync('node_modules/tsx')) npm('ci --include=dev --ignore-scripts --no-audit --no-fund');
// Nothing imports a global package, so it needs no types, which take longest.
npm(process.env.npm_config_global === 'true' ? 'run build -- --no-types' : 'run build');
